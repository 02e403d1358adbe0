package lib.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One way to reach Perplexity. Safe for several threads. Making one is instant and touches nothing:
 * browsers, native libraries and connections wait until a method needs them.
 *
 * <p>Methods throw {@link Failure}. Once a question has gone out, the failure's fate is {@code
 * RUNNING} if {@link #collect} may still yield the answer, else {@code SPENT}.
 */
public interface Backend extends AutoCloseable {
  String API = "api";
  String WEB = "web";
  String DESKTOP = "desktop";

  String name();

  /** Whether the default choice may pick it: a key, a confirmed login, an installed app. Quick. */
  boolean isSetUp();

  Set<Feature> features();

  Set<Mode> modes();

  /** Whether each request is billed. Such a backend is never chosen over a subscription. */
  default boolean isPaid() {
    return false;
  }

  /** Whether it limits the silence on its own connections, so that the client need not. */
  default boolean boundsSilence() {
    return false;
  }

  /** Refuses, as a usage error and without any contact, what this backend cannot honour. */
  default void check(Options options) {
    if (!modes().contains(options.mode())) {
      throw Failure.usage(
          "The " + name() + " backend has no " + options.mode() + " mode.",
          "Use one of: " + Names.join(new TreeSet<>(modes())) + ".");
    }
    refuseUnsupported(feature -> feature.isUsedBy(options));
  }

  /** As {@link #check(Options)}, and for the text and files too. */
  default void check(Question question) {
    check(question.options());
    refuseUnsupported(feature -> feature.isUsedBy(question));
  }

  private void refuseUnsupported(Predicate<Feature> isUsed) {
    for (Feature feature : Feature.values()) {
      if (isUsed.test(feature) && !features().contains(feature)) {
        throw Failure.unsupported(name(), feature);
      }
    }
  }

  /** The mode that a question will run in, where its model can decide that. */
  default Mode modeOf(Options options) {
    return options.mode();
  }

  /** The mode that this choice of mode and model runs in; empty if they do not go together. */
  default Optional<Mode> modeWith(@Nullable Mode mode, @Nullable String model) {
    Options options = Options.builder().mode(mode).model(model).build();
    try {
      check(options);
      return Optional.of(modeOf(options));
    } catch (Failure refused) {
      return Optional.empty();
    }
  }

  /** What to reserve from the budget. Empty on a subscription. */
  default Optional<Price> priceOf(Options options) {
    return Optional.empty();
  }

  /** What {@link #ask} would send, for {@code --dry-run}. Holds no secret. */
  String describe(Question question);

  /**
   * Asks a checked question and blocks until the answer is whole. When {@code stop} is requested it
   * promptly throws the interruption, having first ended the run upstream if the stop says so.
   */
  Answer ask(Question question, Events events, StopSignal stop);

  /** Waits for a run that this or another process started, without asking again. */
  Answer collect(Handle handle, Events events, StopSignal stop);

  /**
   * Facts for {@code status}, in order, keyed in snake case. Includes {@code mode} and {@code
   * model}.
   */
  default Map<String, String> status() {
    return Map.of();
  }

  /** What is left of the subscription's allowance, by mode; empty where unknown. */
  default Map<String, String> quota() {
    return Map.of();
  }

  default List<Choice> models() {
    return List.of();
  }

  /** What to give as the model in order to get this one of {@link #models}. */
  default String typedAs(Choice model) {
    return model.label();
  }

  default List<Choice> sources() {
    return List.of();
  }

  /** What {@code doctor} shows. Spends nothing and never throws. */
  default List<Check> diagnose() {
    return List.of();
  }

  /** Why this backend may stop working while nobody is there, for a server to log at its start. */
  default Optional<String> unattendedWarning() {
    return Optional.empty();
  }

  /** Gets ready for a question in the background. Returns at once and never throws. */
  default void warmUp() {}

  /** Lets go of everything. May be called twice. */
  @Override
  default void close() {}
}
