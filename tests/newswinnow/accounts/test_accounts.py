from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from newswinnow.accounts import attempts, sessions, setup, tokens, users
from newswinnow.accounts.attempts import TooManyAttempts
from newswinnow.accounts.users import Role
from newswinnow.errors import InvalidInput, NewswinnowError, NotFound
from newswinnow.moments import now
from newswinnow.storage import tables
from tests.support.commands import run
from tests.support.desk import write
from tests.support.installation import environment

PASSWORD = "café au lait, twice"


@pytest.fixture
def database(installation):
    return installation.database


@pytest.fixture
def analyst(database):
    return users.add(database, "Test Analyst", PASSWORD, Role.ANALYST)


def outcome(function, *arguments, **options):
    try:
        return type(function(*arguments, **options))
    except NewswinnowError as error:
        return type(error)


def test_a_name_ignores_case_and_spacing_and_a_password_how_accents_are_encoded(database, analyst):
    assert sessions.authenticate(database, " test  ANALYST", PASSWORD.replace("é", "e\u0301"), "") == analyst
    with pytest.raises(InvalidInput, match="already a user"):
        users.add(database, "TEST analyst", PASSWORD, Role.VIEWER)


@pytest.mark.parametrize(("name", "password"), [(" ", PASSWORD), ("a\0", PASSWORD), ("a", "too short")])
def test_bad_names_and_passwords_are_refused(one_machine, name, password):
    with pytest.raises(InvalidInput, match="characters"):
        users.add(one_machine.database, name, password, Role.VIEWER)


def test_an_unknown_name_and_a_wrong_password_get_one_answer(database, analyst):
    for name, password in [(analyst.name, "not the password"), ("nobody", PASSWORD), ("nobody", "")]:
        with pytest.raises(InvalidInput, match="The name or the password is wrong"):
            sessions.authenticate(database, name, password, "")


def test_no_credential_is_stored_as_it_was_given(database, analyst):
    given = [PASSWORD, sessions.start(database, analyst), tokens.create(database, analyst, "a script")]
    outcome(sessions.authenticate, database, PASSWORD, "typed into the wrong field", "")
    with database.read() as connection:
        kept = (tables.users, tables.sessions, tables.api_tokens, tables.sign_in_attempts)
        stored = repr([connection.execute(select(table)).all() for table in kept])
    assert "$argon2id$" in stored
    assert not [secret for secret in given if secret in stored]


def test_a_session_ends_by_sign_out_age_or_a_new_password(installation, database, analyst):
    first, second = sessions.start(database, analyst), sessions.start(database, analyst)
    sessions.end(database, first)
    assert [sessions.user_of(database, each) for each in (first, second)] == [None, analyst]
    users.change(database, analyst.id, password="another password")
    assert sessions.user_of(database, second) is None
    third = sessions.start(database, analyst)
    write(installation, update(tables.sessions).values(expires_at=now()))
    assert sessions.user_of(database, third) is None


def test_a_disabled_user_is_shut_out_by_every_door(database, analyst):
    session, token = sessions.start(database, analyst), tokens.create(database, analyst, "a script")
    users.change(database, analyst.id, disabled=True)
    assert tokens.user_of(database, token) is None
    assert outcome(sessions.authenticate, database, analyst.name, PASSWORD, "") is InvalidInput
    assert users.reviewers(database) == []
    users.change(database, analyst.id, disabled=False)
    assert sessions.user_of(database, session) is None


def test_a_token_follows_its_users_role_until_that_user_revokes_it(database, analyst):
    token = tokens.create(database, analyst, "a script")
    users.change(database, analyst.id, role=Role.VIEWER)
    assert tokens.user_of(database, token).role == Role.VIEWER
    [listed] = tokens.of_user(database, analyst)
    assert listed.used_at
    other = users.add(database, "Test Other", PASSWORD, Role.ANALYST)
    assert outcome(tokens.revoke, database, other, listed.id) is NotFound
    tokens.revoke(database, analyst, listed.id)
    assert tokens.user_of(database, token) is None


def test_administrators_who_step_down_at_once_leave_one(database):
    ids = [users.add(database, name, PASSWORD, Role.ADMINISTRATOR).id for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        ended = list(pool.map(lambda each: outcome(users.change, database, each, role=Role.VIEWER), ids))
    assert ended.count(InvalidInput) == 1
    [last] = users.reviewers(database)
    assert outcome(users.change, database, last.id, disabled=True) is InvalidInput


def test_guessing_is_limited_without_locking_the_user_out_elsewhere(installation, database, analyst):
    def attempt(password, client):
        return outcome(sessions.authenticate, database, analyst.name, password, client)

    guesses = [attempt("a wrong guess", f"2001:db8::{n}") for n in range(attempts.FOR_NAME_FROM_CLIENT)]
    assert set(guesses) == {InvalidInput}
    assert attempt(PASSWORD, "2001:db8::ffff") is TooManyAttempts
    assert attempt(PASSWORD, "192.0.2.1") is users.User
    long_ago = now() - attempts.WINDOW - timedelta(seconds=1)
    write(installation, update(tables.sign_in_attempts).values(at=long_ago))
    assert attempt(PASSWORD, "2001:db8::1") is users.User


def test_many_names_from_one_client_and_one_name_from_many_are_limited(database):
    for number in range(attempts.FROM_CLIENT):
        attempts.begin(database, f"name {number}", "192.0.2.1")
    assert outcome(attempts.begin, database, "one more", "192.0.2.1") is TooManyAttempts
    for number in range(attempts.FOR_NAME):
        attempts.begin(database, "one name", f"198.51.100.{number}")
    assert outcome(attempts.begin, database, "one name", "203.0.113.1") is TooManyAttempts


def test_the_setup_token_lasts_until_it_has_made_one_administrator(database):
    token = setup.setup_token(database)
    assert outcome(setup.create_administrator, database, "güess", "a", PASSWORD) is InvalidInput
    assert outcome(setup.create_administrator, database, token, "", PASSWORD) is InvalidInput
    assert setup.setup_token(database) == token
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda name: outcome(setup.create_administrator, database, token, name, PASSWORD), "abcd"
            )
        )
    assert [user.role for user in users.every(database)] == [Role.ADMINISTRATOR]
    assert setup.setup_token(database) is None


def test_the_command_line_makes_the_first_administrator_and_a_token(one_machine):
    env, database = environment(one_machine), one_machine.database
    assert (
        run("users", "add", "first", env=env, input=f"{PASSWORD}\r\n").stdout
        == "Added first (administrator)\n"
    )
    token = run("users", "token", "first", env=env).stdout.strip()
    assert tokens.user_of(database, token) == sessions.authenticate(database, "first", PASSWORD, "")
    refused = run("users", "edit", "first", "--disable", env=env)
    assert (refused.returncode, "no administrator" in refused.stderr) == (1, True)
