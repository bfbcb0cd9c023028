<?xml version="1.0" encoding="UTF-8"?>
{% macro text(words) %}
<text>&lt;p&gt;{{ words | html }}&lt;/p&gt;</text>
{%- endmacro %}
<quiz>
  <question type="category">
    {# In a category's path a slash is doubled, and the space keeps it from the one before. #}
    <category><text>$course$/top/ {{ quiz.title | replace("/", "//") }}</text></category>
  </question>
  {% for entry in quiz.entries %}
  <question type="multichoice">
    <name><text>{{ entry.name }}</text></name>
    <questiontext format="html">{{ text(entry.prompt) }}</questiontext>
    <defaultgrade>{{ entry.points }}</defaultgrade>
    <single>true</single>
    <shuffleanswers>{{ "true" if entry.can_shuffle else "false" }}</shuffleanswers>
    <answernumbering>abc</answernumbering>
    {% for choice in entry.choices %}
    <answer fraction="{{ 100 if choice.right else 0 }}" format="html">
      {{ text(choice.text) }}
      <feedback format="html">{{ text(choice.why) }}</feedback>
    </answer>
    {% endfor %}
    {% for hint in entry.hints %}
    <hint format="html">{{ text(hint) }}</hint>
    {% endfor %}
  </question>
  {% endfor %}
</quiz>
