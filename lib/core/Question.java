package lib.core;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is asked, and how. Two questions are equal when Perplexity would be sent the same.
 *
 * @param messages earlier turns that the caller supplies
 * @param conversation set by the client on a follow-up
 * @param toolResults what the calls of {@code tool} made for this question have given so far
 * @param background whether the run must outlive its connection, however quick it is
 */
public record Question(
    String text,
    Options options,
    List<Message> messages,
    List<Attachment> files,
    @Nullable Conversation conversation,
    @Nullable Tool tool,
    List<Tool.Result> toolResults,
    boolean background) {
  /** The most that a question or a conversation file may hold. */
  public static final int MAX_BYTES = 8 << 20;

  public Question {
    messages = List.copyOf(messages);
    files = List.copyOf(files);
    toolResults = List.copyOf(toolResults);
    if (text.isBlank() && messages.isEmpty() && options.system() == null) {
      throw Failure.usage("The question is empty.", "Ask something: pplx \"what is MCP?\"");
    }
    if (text.length() > MAX_BYTES) {
      throw Failure.usage("The question is over 8 MiB.", "Send less.");
    }
  }

  public static Question of(String text) {
    return builder(text).build();
  }

  public static Builder builder(String text) {
    return new Builder().text(text);
  }

  /** A builder that starts as a copy of this question. */
  public Builder edit() {
    return builder(text)
        .options(options)
        .messages(messages)
        .files(files)
        .conversation(conversation)
        .tool(tool, toolResults)
        .background(background);
  }

  /** The same for equal questions, in every process, and different for any others. */
  public String digest() {
    return Digest.of(this);
  }

  public Mode mode() {
    return options.mode();
  }

  public @Nullable String model() {
    return options.model();
  }

  public Set<Source> sources() {
    return options.sources();
  }

  public Filters filters() {
    return options.filters();
  }

  /** Collects the parts of a question, its options among them. */
  public static final class Builder extends OptionsBuilder<Builder> {
    private String text = "";
    private List<Message> messages = List.of();
    private List<Attachment> files = List.of();
    private @Nullable Conversation conversation;
    private @Nullable Tool tool;
    private List<Tool.Result> toolResults = List.of();
    private boolean background;

    private Builder() {}

    @Override
    Builder self() {
      return this;
    }

    public Builder text(String value) {
      text = value;
      return this;
    }

    public Builder messages(List<Message> value) {
      messages = value;
      return this;
    }

    public Builder files(List<Attachment> value) {
      files = value;
      return this;
    }

    /** Reads a file now and attaches it, after any others: an image, a document or UTF-8 text. */
    public Builder file(Path path) {
      List<Attachment> all = new ArrayList<>(files);
      all.addAll(Attachments.read(List.of(path)));
      Attachments.checkLimits(all);
      return files(all);
    }

    public Builder file(String path) {
      return file(Path.of(path));
    }

    public Builder conversation(@Nullable Conversation value) {
      conversation = value;
      return this;
    }

    public Builder tool(@Nullable Tool value, List<Tool.Result> results) {
      tool = value;
      toolResults = results;
      return this;
    }

    public Builder background(boolean value) {
      background = value;
      return this;
    }

    public Question build() {
      return new Question(
          text, buildOptions(), messages, files, conversation, tool, toolResults, background);
    }
  }
}
