"""The role of each source."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("sources", sa.Column("role", sa.Text(), nullable=False, server_default="ordinary"))
