package tests.support;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback server of static files, on which {@code .ci/release} has published the checkout. */
public final class CatalogHost implements AutoCloseable {
  /** How the server behaves. */
  public enum State {
    UP,
    DOWN,
    CUTS_JARS
  }

  public final Path folder;
  public final List<String> requests = new CopyOnWriteArrayList<>();
  public volatile State state = State.UP;
  private final HttpServer server;

  public CatalogHost(Path scratch) throws IOException {
    folder = scratch.resolve("site");
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/site/", this::serve);
    server.start();
    var publisher = new Sandbox(scratch);
    PlainJbang.lendCaches(publisher);
    var release = Needs.checkout().resolve(".ci/release").toString();
    new Child(publisher.builder(List.of(release, "site", url() + "/")))
        .finish()
        .ok()
        .says(alias("pplx"));
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/site";
  }

  public String alias(String name) {
    return name + "@" + url();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      var name = exchange.getRequestURI().getPath().substring("/site/".length());
      requests.add(name);
      if (state == State.DOWN) {
        return;
      }
      if (!List.of(folder.toFile().list()).contains(name)) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      var content = Files.readAllBytes(folder.resolve(name));
      boolean cut = state == State.CUTS_JARS && name.endsWith(".jar");
      exchange.sendResponseHeaders(200, content.length);
      exchange.getResponseBody().write(content, 0, cut ? content.length / 2 : content.length);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
