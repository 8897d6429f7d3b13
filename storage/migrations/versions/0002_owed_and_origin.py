"""Which messages are owed an answer, what each reply rests on, and which scan a case answered."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# What customers wrote to a person, who has not written since.
OWED = """
UPDATE messages SET owed = TRUE
WHERE role = 'customer'
  AND conversation_id IN (SELECT id FROM conversations WHERE state IN ('held', 'waiting'))
  AND NOT EXISTS (
    SELECT 1 FROM messages AS later
    WHERE later.conversation_id = messages.conversation_id
      AND later.role IN ('customer', 'staff_reply')
      AND later.created_at > messages.created_at
  )
"""


def upgrade() -> None:
    op.add_column("messages", sa.Column("owed", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("messages", sa.Column("origin", sa.JSON(), nullable=True))
    op.create_index("ix_messages_owed", "messages", ["owed"])
    op.add_column("cases", sa.Column("scanned_at", sa.DateTime(), nullable=True))
    op.add_column("cases", sa.Column("repeats", sa.Integer(), server_default="0", nullable=False))
    op.execute(OWED)
