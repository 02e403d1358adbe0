package lib.mcp;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import lib.client.Route;
import lib.core.Source;
import org.jspecify.annotations.Nullable;

/**
 * What the user chose for the whole server.
 *
 * @param route the primary and fallback backends, and the fallback's model for {@code search}
 * @param model the primary backend's model for {@code search}
 * @param sources the default on subscription backends
 * @param incognito keeps every question out of the account's library and memory
 * @param limit the longest that a call may take
 * @param tools the names of the only tools to offer; empty for our own
 */
public record ServerOptions(
    Route route,
    @Nullable String model,
    Set<Source> sources,
    boolean incognito,
    Duration limit,
    List<String> tools) {}
