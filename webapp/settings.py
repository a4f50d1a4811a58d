"""Settings come from the environment; with none, everything runs on this machine. See docs/deploy.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from causal.errors import InputError
from planner.llm.prompt import DEFAULT_MODEL
from webapp.home import data_folder, secret_key

DATA = data_folder()
LLM = os.environ.get("CAUSALPLAN_LLM") or DEFAULT_MODEL
REDIS_URL = os.environ.get("REDIS_URL", "")
PUBLIC_URL = os.environ.get("CAUSALPLAN_URL", "").rstrip("/")
SECRET_KEY = os.environ.get("CAUSALPLAN_SECRET_KEY") or secret_key(DATA)
DEBUG = os.environ.get("CAUSALPLAN_DEBUG") == "1"

# `serve` widens this when it is asked to listen beyond this machine.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    if not PUBLIC_URL.startswith(("http://", "https://")) or urlsplit(PUBLIC_URL).path:
        raise InputError(
            "CAUSALPLAN_URL must be a site's address with no path, like https://cook.example.org."
        )
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
HTTPS = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 30 * 86400 if HTTPS else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
# Browsers refuse this header over plain HTTP on a classroom's network, with an error in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None
# Cookies ignore ports, so Django's own names would clash with any other site on localhost.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "causalplan_session", "causalplan_csrf"

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "causalplan.sqlite3",
        "OPTIONS": {
            "timeout": 30,
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }
}
if database_url := os.environ.get("DATABASE_URL"):
    if not database_url.startswith(("postgres://", "postgresql://")):
        raise InputError("DATABASE_URL must begin with postgresql://. Leave it unset to use SQLite.")
    DATABASES["default"] = dj_database_url.parse(database_url)
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 3)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
}

INSTALLED_APPS = [
    "webapp.core",
    "webapp.rooms",
    "webapp.experiments",
    "webapp.staff",
    "webapp.lab",
    "webapp.classes",
    # The admin's modules are loaded with the URLs, which spares commands and workers from them.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "webapp.core.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.core.visitors.remember_visitor",
    "webapp.core.middleware.ExplainErrors",
]
ROOT_URLCONF = "webapp.urls"
LOGIN_URL = "/admin/login/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]

# A wheel carries static/ and templates/ inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS = _package if (_package / "templates").is_dir() else _package.parent
STATIC_URL = "/static/"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(processName)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refused request is the visitor's news, and its path may hold a private link.
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
