package tests.web;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import lib.core.Events;
import lib.core.Handle;
import tests.support.Await;

/** Keeps what a backend tells while it works. */
class Watcher implements Events {
  final List<Handle> handles = new CopyOnWriteArrayList<>();
  final List<String> activities = new CopyOnWriteArrayList<>();
  final List<String> previews = new CopyOnWriteArrayList<>();
  final List<String> notes = new CopyOnWriteArrayList<>();
  final List<String> questions = new CopyOnWriteArrayList<>();

  @Override
  public void started(Handle handle) {
    handles.add(handle);
  }

  @Override
  public void progress(String activity) {
    activities.add(activity);
  }

  @Override
  public void text(String more) {
    throw new AssertionError("the web app's streamed text is provisional");
  }

  @Override
  public void preview(String textSoFar) {
    previews.add(textSoFar);
  }

  @Override
  public void note(String note) {
    notes.add(note);
  }

  @Override
  public boolean confirm(String question) {
    questions.add(question);
    return false;
  }

  void awaitPreview() {
    Await.until("some of the answer has come", () -> !previews.isEmpty());
  }

  void awaitNote(String part) {
    Await.until(part, () -> notes.stream().anyMatch(note -> note.contains(part)));
  }

  void awaitActivity(String part) {
    Await.until(part, () -> activities.stream().anyMatch(doing -> doing.contains(part)));
  }
}
