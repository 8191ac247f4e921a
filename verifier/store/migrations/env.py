"""Alembic's entry: migrates the connection that the store hands over."""

from alembic import context

from verifier.store.database import VERSION_TABLE
from verifier.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    render_as_batch=True,
)
context.run_migrations()
