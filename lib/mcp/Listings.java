package lib.mcp;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import lib.client.Client;
import lib.core.Backend;
import lib.core.Choice;
import lib.host.Json;

/** {@code list_models} and {@code list_sources}, for the primary backend. */
final class Listings {
  private final Client client;
  private final ServerOptions options;

  Listings(Client client, ServerOptions options) {
    this.client = client;
    this.options = options;
  }

  Outcome list(String key, Function<Backend, List<Choice>> choices, Call call) {
    Backend backend = client.backends().choose(options.route().backend());
    List<Object> items = new ArrayList<>();
    for (Choice choice : call.run(() -> choices.apply(backend), "Looking up the " + key)) {
      items.add(Json.object("id", choice.id(), "label", choice.label(), "detail", choice.detail()));
    }
    return Outcome.of(Json.object("backend", backend.name(), key, items), items.size());
  }
}
