"""Static files, pages and sockets as one ASGI application. `serve` runs it."""

from pathlib import Path

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.contrib import admin
from django.core.handlers.asgi import ASGIHandler
from django.urls import path, re_path
from servestatic import ServeStaticASGI

from planner.kitchen.sprites import sprite_folder
from webapp.core.gate import limit_body, refuse_socket, same_origin
from webapp.rooms.consumer import RoomConsumer

pages = ServeStaticASGI(limit_body(ASGIHandler()), max_age=0, autorefresh=settings.DEBUG)
pages.add_files(settings.ASSETS / "static", prefix="static")
pages.add_files(Path(admin.__file__).parent / "static" / "admin", prefix="static/admin")
pages.add_files(sprite_folder(), prefix="static/sprites")

sockets = URLRouter(
    [
        path("m/<slug:token>/socket", RoomConsumer.as_asgi()),
        re_path("", refuse_socket),  # type: ignore[arg-type]  # Channels routes applications, not views
    ]
)

application = ProtocolTypeRouter({"http": pages, "websocket": same_origin(CookieMiddleware(sockets))})
