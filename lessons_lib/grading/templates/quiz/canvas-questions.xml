<?xml version="1.0" encoding="UTF-8"?>
{% macro material(text) %}
<material><mattext texttype="text/html">&lt;p&gt;{{ text | html }}&lt;/p&gt;</mattext></material>
{%- endmacro %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ ident }}" title="{{ quiz.title }}">
    <qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
    <section ident="root_section">
      {% for entry in quiz.entries %}
      {# A choice's ident is a number: Canvas reads words such as "all" in its feedback's ident. #}
      {% set first = 1000 * loop.index %}
      <item ident="g{{ digest(ident, entry.name) }}" title="{{ entry.name }}">
        <itemmetadata>
          <qtimetadata>
            {{ field("question_type", "multiple_choice_question") }}
            {{ field("points_possible", entry.points) }}
          </qtimetadata>
        </itemmetadata>
        <presentation>
          {{ material(entry.prompt) }}
          <response_lid ident="response1" rcardinality="Single">
            <render_choice>
              {% for choice in entry.choices %}
              <response_label ident="{{ first + loop.index0 }}">{{ material(choice.text) }}</response_label>
              {% endfor %}
            </render_choice>
          </response_lid>
        </presentation>
        <resprocessing>
          <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
          {% for choice in entry.choices %}
          <respcondition continue="Yes">
            <conditionvar><varequal respident="response1">{{ first + loop.index0 }}</varequal></conditionvar>
            <displayfeedback feedbacktype="Response" linkrefid="{{ first + loop.index0 }}_fb"/>
          </respcondition>
          {% endfor %}
          {# Last, since Canvas takes a choice's weight from the last condition that names it. #}
          <respcondition continue="No">
            <conditionvar><varequal respident="response1">{{ first + entry.right }}</varequal></conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
          </respcondition>
        </resprocessing>
        {% for choice in entry.choices %}
        <itemfeedback ident="{{ first + loop.index0 }}_fb"><flow_mat>{{ material(choice.why) }}</flow_mat></itemfeedback>
        {% endfor %}
      </item>
      {% endfor %}
    </section>
  </assessment>
</questestinterop>
