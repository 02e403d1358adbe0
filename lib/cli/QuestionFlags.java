package lib.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lib.columns.AskedColumns;
import lib.core.Attachment;
import lib.core.Attachments;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Options;
import lib.core.Question;
import lib.core.Source;
import lib.host.Host;
import lib.host.Json;
import lib.host.JsonSchema;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that shape a question, but for its model, which goes with the backend. */
public final class QuestionFlags {
  @Mixin FilterFlags filterFlags = new FilterFlags();

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "search (the default), reason, research, council, learn or create.")
  @Nullable String mode;

  @Option(
      names = "--sources",
      paramLabel = "LIST",
      description = "Exactly these, of web,academic,finance,social.")
  String sources = "";

  @Option(
      names = "--system",
      paramLabel = "TEXT",
      description = "Guidance for the answer, sent as a message of its own.")
  @Nullable String system;

  @Option(
      names = "--max-tokens",
      paramLabel = "N",
      description = "A cap on the answer, reasoning included.")
  int maxTokens;

  @Option(
      names = "--schema",
      paramLabel = "FILE|JSON",
      description = "Answer in JSON that follows this JSON Schema.")
  @Nullable String schema;

  @Option(
      names = "--columns",
      paramLabel = "LIST",
      description =
          "Ask for these facts, each with its sources. A name may end in :text, :int, :number,"
              + " :bool or :date.")
  @Nullable String columns;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "PATH",
      description = "Attach text, an image or a document. Repeatable.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--incognito",
      description = "On the web app, keep the question out of the Library and memory.")
  boolean incognito;

  public Question question(Host host, String text, @Nullable String model) {
    return Question.builder(text).options(options(host, model)).files(files(host)).build();
  }

  public Options options(Host host, @Nullable String model) {
    return Options.builder()
        .model(model)
        .mode(mode == null ? null : Mode.parse(mode))
        .sources(Source.parse(sources))
        .filters(filterFlags.filters())
        .system(system)
        .maxTokens(maxTokens == 0 ? null : maxTokens)
        .schema(schema(host))
        .incognito(incognito)
        .build();
  }

  public Optional<AskedColumns> columns() {
    return columns == null ? Optional.empty() : Optional.of(AskedColumns.parse(columns));
  }

  private @Nullable String schema(Host host) {
    if (columns == null) {
      return schema == null ? null : ownSchema(host, schema);
    }
    if (schema != null) {
      throw Failure.usage(
          "--columns and --schema both give the answer's shape.", "Give one of them.");
    }
    return AskedColumns.parse(columns).schema();
  }

  private static String ownSchema(Host host, String typed) {
    boolean isJson =
        typed.matches("(?s)[\\s\uFEFF]*[\\[{].*")
            && !new File(host.directory().toFile(), typed).isFile();
    if (!isJson) {
      return JsonSchema.withObjectRoot(Input.json(host, "--schema", typed), typed);
    }
    try {
      return JsonSchema.withObjectRoot(Json.parse(typed), "--schema");
    } catch (Json.Malformed e) {
      throw Failure.usage(
              "Cannot use the text of --schema: " + e.getMessage() + ".",
              "Put the JSON in single quotes. JBang expands @file by itself, so write that as"
                  + " --schema=@file.json")
          .causedBy(e);
    }
  }

  /** Whether one of these options takes standard input for itself. */
  boolean readsStandardInput() {
    List<String> names = List.of("-", "@-", "/dev/stdin", "/dev/fd/0");
    return (schema != null && names.contains(schema)) || files.stream().anyMatch(names::contains);
  }

  public List<Attachment> files(Host host) {
    return files.isEmpty() ? List.of() : Attachments.read(files.stream().map(host::path).toList());
  }
}
