package tests.web;

import java.nio.file.Path;
import java.util.List;
import lib.core.Backend;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tests.support.BackendContract;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebContractTest extends BackendContract {
  private Rig rig;
  private Backend backend;

  @BeforeAll
  void start(@TempDir Path folder) {
    rig = new Rig(folder);
    backend = rig.backend();
  }

  @AfterEach
  void reset() {
    rig.site.reset();
  }

  @AfterAll
  void stop() {
    if (rig != null) {
      rig.close();
    }
  }

  @Override
  protected Backend backend() {
    return backend;
  }

  @Override
  protected void willAnswer(String text, List<String> urls) {
    rig.site.next(Script.answer(text).sources(urls.toArray(String[]::new)));
  }

  @Override
  protected void willStall() {
    rig.site.next(Script.answer("Never whole").holdAfter(1));
  }

  @Override
  protected int questionsReceived() {
    return rig.site.asked().size();
  }

  @Override
  protected boolean wasStopped() {
    return rig.site.asked().getFirst().wasTerminated();
  }
}
