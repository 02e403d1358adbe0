package tests.support;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tests.api.StandInApi;

/** A test with a sandbox that points at its own stand-in API. */
public abstract class WithApi {
  protected Sandbox pplx;
  protected StandInApi api;

  @BeforeEach
  void startApi(@TempDir Path root) {
    api = new StandInApi();
    pplx = new Sandbox(root);
    pplx.env.putAll(api.environment());
  }

  @AfterEach
  void stopApi() throws IOException {
    api.close();
  }
}
