"""Run by Alembic. With a version table of its own, it can share a database with the ERAM server."""

from alembic import context

connection = context.config.attributes["connection"]
context.configure(connection=connection, transactional_ddl=True, version_table="hosted_version")
context.run_migrations()
