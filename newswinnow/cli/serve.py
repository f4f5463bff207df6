"""The long-running processes: all together, or one by one for a cluster."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from newswinnow.cli.lifetime import Stop, interrupt_on_sigterm

if TYPE_CHECKING:
    from newswinnow.installation import Installation

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


def _logged_installation() -> "Installation":
    from newswinnow.installation import Installation
    from newswinnow.logs import configure_logs

    installation = Installation()
    configure_logs(installation.settings)
    return installation


def serve(port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Run the front end, the scheduler and the workers, until Ctrl-C."""
    serve_until(Stop(), host, port)


def serve_until(stop: Stop, host: str, port: int) -> None:
    from newswinnow.jobs.supervisor import supervise
    from newswinnow.web import listen

    with _logged_installation() as installation:  # what would stop every process is reported here, once
        listen(host, port).close()
    settings = installation.settings
    commands = {
        ("web", "--host", host, "--port", str(port)): settings.max_memory,
        ("scheduler",): settings.max_memory,
        ("worker", "--queue", "harvest"): settings.max_memory,
        ("worker", "--queue", "detect"): settings.max_detect_memory,
    }
    supervise(commands, stop)


def web(port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Run the web front end alone."""
    from newswinnow.web import serve_web

    interrupt_on_sigterm()
    with _logged_installation() as installation:
        serve_web(installation, host, port)


def scheduler() -> None:
    """Run the scheduler alone. Two at once do no harm."""
    stop = Stop()
    from newswinnow.pipeline.schedule import schedule

    with _logged_installation() as installation:
        schedule(installation, stop)
    raise typer.Exit(0 if stop.asked else 1)


def worker(queue: Annotated[Literal["harvest", "detect"], typer.Option(help="Which jobs to run.")]) -> None:
    """Run one worker alone."""
    stop = Stop()
    from newswinnow.jobs.drain import drain
    from newswinnow.jobs.roles import Queue
    from newswinnow.pipeline.queues import new_worker

    with (
        _logged_installation() as installation,
        new_worker(installation, Queue(queue), stopping=stop) as running,
    ):
        if installation.settings.broker_url:
            from newswinnow.jobs.broker import consume

            consume(running)
        else:
            drain(running, eager=True)
        stop.wait()
    raise typer.Exit(0 if stop.asked else 1)
