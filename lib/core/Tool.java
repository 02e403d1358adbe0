package lib.core;

import org.jspecify.annotations.Nullable;

/** A function of ours that the model may call, with one string argument. */
public record Tool(String name, String description, String argument) {
  /** The model's request. {@code arguments} is JSON text; {@code signature} must be handed back. */
  public record Call(String id, String name, String arguments, @Nullable String signature) {}

  /** A call and what it gave. */
  public record Result(Call call, String output) {}
}
