def load_hermes_dotenv() -> None:
    """The tests have no .env."""
