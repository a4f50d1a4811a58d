from django.urls import include, path

from webapp.classes import instructor, student

app_name = "classes"

teaching = [
    path("", instructor.desk, name="desk"),
    path("state/", instructor.state, name="state"),
    path("start/", instructor.start, name="start"),
    path("end/", instructor.end, name="end"),
    path("switch/", instructor.switch, name="switch"),
    path("students/<int:student>/remove/", instructor.remove, name="remove"),
    path("readmit/", instructor.readmit, name="readmit"),
    path("learn/", instructor.learn, name="learn"),
    path("games/<int:game>/", instructor.project, name="project"),
    path("scores.csv", instructor.scores, name="scores"),
    path("delete/", instructor.delete, name="delete"),
]

urlpatterns = [
    path("c/", student.ask_for_code, name="code"),
    path("c/<slug:code>/", student.join, name="join"),
    path("classes/", student.home, name="home"),
    path("classes/open/", instructor.open_class, name="open"),
    path("classes/sign-out/", instructor.sign_out, name="sign_out"),
    path("classes/<int:pk>/", student.wait, name="wait"),
    path("classes/<int:pk>/news/", student.news, name="news"),
    path("classes/<int:pk>/rounds/<int:number>/", student.play, name="play"),
    path("classes/<int:pk>/teach/", include(teaching)),
]
