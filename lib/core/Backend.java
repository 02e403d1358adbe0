package lib.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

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

  /** Refuses, as a usage error and without any contact, what this backend cannot honour. */
  default void check(Question question) {
    if (!modes().contains(question.mode())) {
      throw Failure.usage(
          "The " + name() + " backend has no " + question.mode() + " mode.",
          "Use one of: " + Names.join(new TreeSet<>(modes())) + ".");
    }
    for (Feature feature : Feature.values()) {
      if (question.uses(feature) && !features().contains(feature)) {
        throw Failure.usage(
            "The " + name() + " backend cannot honour " + feature.option() + ".",
            "Leave it out, or use --backend api.");
      }
    }
  }

  /** The mode that the question will run in, where its model can decide that. */
  default Mode modeOf(Question question) {
    return question.mode();
  }

  /** What to reserve from the daily budget. Zero on a subscription. */
  default double estimateUsd(Question question) {
    return 0;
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
  Map<String, String> status();

  /** What is left of the subscription's allowance, by mode; empty where unknown. */
  default Map<String, String> quota() {
    return Map.of();
  }

  List<Choice> models();

  List<Choice> sources();

  /** What {@code doctor} shows. Spends nothing and never throws. */
  List<Check> diagnose();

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
