package lib.release;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lib.core.Failure;
import lib.host.Address;
import lib.host.CodeOrigin;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Json;
import lib.install.AppJar;
import lib.install.Jvm;
import lib.render.Messages;

/**
 * The root catalog with its sources replaced by one prebuilt jar, which is the running program.
 *
 * <p>JBang caches each file for half a day, on its own. So the catalog is the only file that ever
 * changes: the others are named after their content, and those of earlier releases stay.
 */
final class PublishedCatalog {
  private static final String CATALOG = "jbang-catalog.json";

  /** The library as the template names it for a clone. */
  private static final String LIBRARY_SOURCES = "{pplx}/lib/script/package-info.java";

  private final Path clone;
  private final Path folder;
  private final String address;

  private PublishedCatalog(Path clone, Path folder, String address) {
    this.clone = clone;
    this.folder = folder;
    this.address = address;
  }

  /** Takes the clone, the folder to write and its address, and returns the exit code. */
  static int run(List<String> arguments) {
    Host host = Host.system();
    try {
      if (arguments.size() != 3 || arguments.get(1).isBlank()) {
        throw Failure.usage("A folder and its address are needed.", "Usage: .ci/release DIR URL");
      }
      String address = checked(arguments.get(2));
      new PublishedCatalog(host.path(arguments.get(0)), host.path(arguments.get(1)), address)
          .write();
      Messages.aside(
          host, "Once it is served, this runs it: jbang " + origin(address).script("pplx"));
      return 0;
    } catch (Failure failure) {
      Messages.error(host, failure);
      return failure.kind().exitCode();
    }
  }

  /** The address goes into a script's header and into hints, so it may hold no odd character. */
  private static String checked(String address) {
    URI parsed = Address.parse(address);
    if (parsed == null || !address.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%+-]*)?")) {
      throw Failure.usage(
          "The address is not a plain http or https URL.",
          "Give the URL at which the folder will be served, with no login or query.");
    }
    return address.replaceFirst("(/jbang-catalog\\.json|/+)$", "");
  }

  /** For a branch on GitHub, JBang has the short form OWNER/REPO/BRANCH. */
  private static CodeOrigin origin(String address) {
    return CodeOrigin.catalog(
        address.replaceFirst("^https://raw\\.githubusercontent\\.com/([^/]+/[^/]+/[^/]+)$", "$1"));
  }

  private void write() {
    try {
      if (Files.exists(folder.resolve("pplx.java"))) {
        throw Failure.usage(
            folder + " is a clone, whose own catalog must stay.", "Name another folder.");
      }
      Json sources = Json.parse(Files.readAllBytes(clone.resolve(CATALOG)));
      Path draft = Files.createDirectories(folder).resolve(".draft");
      AppJar.of(Jvm.classPath()).from(origin(address)).writeCompressed(draft);
      // With the "v" no module name follows from the jar's name, which spares JBang a look at
      // each of its files on every start.
      String version = "v" + Host.VERSION + "-" + AppJar.fingerprint(List.of(draft));
      String jar = "pplx-" + version + ".jar";
      Files.move(draft, folder.resolve(jar), StandardCopyOption.ATOMIC_MOVE);

      Map<String, Object> aliases = new LinkedHashMap<>();
      for (Map.Entry<String, Json> alias : sources.get("aliases").fields().entrySet()) {
        aliases.put(alias.getKey(), alias(alias.getValue().get("script-ref").text(), jar));
      }
      Object template = template(sources.get("templates").get("script"), version, jar);
      // Written last and in one step, so that a client finds every file that it names.
      Files.writeString(
          draft,
          Json.pretty(
                  Json.with("aliases", aliases).with("templates", Json.with("script", template)))
              + "\n");
      Files.move(draft, folder.resolve(CATALOG), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.setup(
              "Cannot write the catalog in " + folder + ": " + Disk.reason(e) + ".",
              "Name another folder.")
          .causedBy(e);
    }
  }

  private Object alias(String script, String jar) throws IOException {
    ScriptHeader header = ScriptHeader.of(clone.resolve(script));
    return Json.with("script-ref", jar)
        .with("description", header.description())
        .with("main", "app." + script.replace(".java", ""))
        // Classes run on no older Java than the one that compiled them.
        .with("java", Math.max(header.oldestJava(), Runtime.version().feature()) + "+")
        .with("runtime-options", header.javaOptions())
        .with("cds", header.sharesClasses());
  }

  private Object template(Json source, String version, String jar) throws IOException {
    Map<String, Object> files = new LinkedHashMap<>();
    for (Map.Entry<String, Json> file : source.get("file-refs").fields().entrySet()) {
      Path original = clone.resolve(file.getValue().text());
      String name = original.getFileName().toString().replaceFirst("\\.", "-" + version + ".");
      Files.writeString(
          folder.resolve(name),
          Files.readString(original).replace(LIBRARY_SOURCES, address + "/" + jar));
      files.put(file.getKey(), name);
    }
    return Json.with("file-refs", files).with("description", source.get("description").text());
  }
}
