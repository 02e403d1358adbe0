package tests.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import lib.api.ApiBackend;
import lib.api.ApiOptions;
import lib.core.Backend;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tests.support.BackendContract;
import tests.support.Sandbox;

class ApiContractTest extends BackendContract {
  private final StandInApi api = new StandInApi();
  private Backend backend;

  @BeforeEach
  void connect(@TempDir Path root) {
    var sandbox = new Sandbox(root);
    sandbox.env.putAll(api.environment());
    backend = new ApiBackend(sandbox.host(), ApiOptions.DEFAULT);
  }

  @AfterEach
  void stop() throws IOException {
    api.close();
  }

  @Override
  protected Backend backend() {
    return backend;
  }

  @Override
  protected void willAnswer(String text, List<String> urls) {
    api.next(new Script(text, urls.toArray(String[]::new)));
  }

  @Override
  protected void willStall() {
    api.next(Script.standard().held());
  }

  @Override
  protected int questionsReceived() {
    return api.posts().size();
  }

  @Override
  protected boolean wasStopped() {
    return !api.cancelled().isEmpty();
  }
}
