"""A real nginx on a free port of this machine."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest


@contextmanager
def running_nginx(folder, directives):
    """Run one server block with these directives, and give its port."""
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    server = f"server {{ listen 127.0.0.1:{port}; {directives} }}"
    http = f"http {{ access_log off; default_type application/octet-stream; {temporary} {server} }}"
    (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid {folder}/pid; events {{}} {http}")
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():  # it is written once the port is open
                assert process.poll() is None
                time.sleep(0.02)
            yield port
        finally:
            process.terminate()
