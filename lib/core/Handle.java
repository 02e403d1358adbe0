package lib.core;

import java.util.Map;

/**
 * What a backend needs to find a run again, in any process. It is saved even with history off, so
 * {@code data} holds no secret, question or answer.
 *
 * @param id unique, and made of letters, digits, {@code _} and {@code -}
 */
public record Handle(String id, Map<String, String> data) {
  public Handle {
    data = Map.copyOf(data);
  }

  public Handle(String id) {
    this(id, Map.of());
  }
}
