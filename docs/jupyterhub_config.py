"""JupyterHub for a class. See "A shared server" in teaching.md."""

import os

c = get_config()  # noqa: F821  (JupyterHub provides it.)
COURSE = os.environ.get("COURSE_HOME", "/opt/course")

# Loopback only: put an HTTPS proxy in front before students connect.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Students log in with their system password, and each server runs as its own account.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"course-students"}
c.JupyterHub.spawner_class = "localprocess"

# Each login adds the notebooks that the student lacks, and changes none of their work.
START = "umask 077; lessons start --no-lab"
# Kernels use sockets in the student's own folder, whose path must be short. Any account could
# listen at a TCP port, and kernels that start together can pick the same one.
SERVE = "JUPYTER_RUNTIME_DIR=~/.kernels exec jupyterhub-singleuser --KernelManager.transport=ipc"
c.Spawner.cmd = ["sh", "-c", f"{START}; {SERVE}"]
c.Spawner.default_url = "/lab/tree/my-lessons/00_start_here.ipynb"
c.Spawner.http_timeout = 180  # A whole class logs in at once.
c.Spawner.environment = {
    "PATH": f"{COURSE}/env/bin:/usr/bin:/bin",
    "LESSONS_DATA": f"{COURSE}/data",
    "LESSONS_OFFLINE": "1",
    # The students already keep every core busy.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
