"""The commands that talk to Kafka."""

from typer import Typer

app = Typer()
