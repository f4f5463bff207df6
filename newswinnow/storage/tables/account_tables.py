"""The tables of users, and their credentials."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, required

users = Table(
    "users",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),  # the name without its letter case
    required("name", Text),
    required("role", Text),
    required("password_hash", Text),
    required("disabled", Boolean, default=False),  # the row stays, for what the user did
    required("created_at", Moment),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    required("user_id", ForeignKey("users.id"), index=True),
    required("expires_at", Moment),
    Column("draft", JSON(none_as_null=True)),  # a form that was sent after the session before had ended
)

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("id", Id, primary_key=True),
    required("digest", Text, unique=True),
    required("user_id", ForeignKey("users.id"), index=True),
    required("name", Text),
    required("created_at", Moment),
    Column("used_at", Moment),
    sqlite_autoincrement=True,
)

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", Id, primary_key=True),
    required("account", Text, index=True),  # a digest, since people type their password as the name
    required("client", Text, index=True),
    required("at", Moment),
)

generated_secrets = Table(
    "generated_secrets",
    metadata,
    Column("name", Text, primary_key=True),
    required("value", Text),
)

last_edits = Table(
    "last_edits",
    metadata,
    Column("record", Text, primary_key=True),  # a kind and an id, as in `source 7`
    Column("field", Text, primary_key=True),
    required("value", JSON),
    required("user_id", ForeignKey("users.id")),
    required("at", Moment),
)
