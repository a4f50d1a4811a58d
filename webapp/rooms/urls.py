from django.urls import path

from webapp.rooms import views

urlpatterns = [
    path("", views.home, name="home"),
    path("play/", views.play, name="play"),
    path("kitchens/", views.add_kitchen, name="add_kitchen"),
    path("games/", views.my_games, name="my_games"),
    path("m/<slug:token>/", views.room, name="room"),
    path("m/<slug:token>/replay/", views.room, {"replay": True}, name="replay"),
    path("m/<slug:token>/record.json", views.record, name="record"),
    path("m/<slug:token>/join/<slug:invite>/", views.join, name="join"),
    path("m/<slug:token>/rematch/", views.rematch, name="rematch"),
    path("m/<slug:token>/what-if/", views.what_if, name="what_if"),
]
