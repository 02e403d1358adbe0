package lib.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import lib.core.Digest;
import lib.core.Failure;
import lib.host.CodeOrigin;
import lib.host.Disk;
import org.jspecify.annotations.Nullable;

/** The running program's jars as one, which the JVM opens and checks faster than a dozen. */
public final class AppJar {
  /** JBang would parse a {@code pom.xml} at every start. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "module-info\\.class|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]*\\.(SF|RSA|DSA|EC)"
              + "|maven/.*/pom\\.xml)");

  private static final Pattern ADDED_UP =
      Pattern.compile("META-INF/services/.+|(?i)(META-INF/)?(LICENSE|NOTICE)[^/]*");

  /** One time for every file, so that the same code always gives the same jar. */
  private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final Map<String, byte[]> files = new TreeMap<>();

  private AppJar() {}

  /** As on a class path, the first of two files wins. Services and licences add up. */
  public static AppJar of(List<Path> jars) throws IOException {
    AppJar merged = new AppJar();
    for (Path path : jars) {
      try (JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
        for (JarEntry entry : jar.versionedStream().toList()) {
          try (InputStream in = jar.getInputStream(entry)) {
            merged.add(entry.getName(), in.readAllBytes());
          }
        }
      }
    }
    return merged;
  }

  private void add(String name, byte[] content) {
    if (!LEFT_OUT.matcher(name).matches()) {
      files.merge(
          name,
          name.endsWith(".class") ? cacheable(content) : content,
          (first, next) -> ADDED_UP.matcher(name).matches() ? joined(first, next) : first);
    }
  }

  /** Has the jar name where it came from, if that is known. */
  public AppJar from(@Nullable CodeOrigin origin) {
    if (origin != null) {
      files.put(CodeOrigin.RESOURCE, origin.place().getBytes(UTF_8));
    }
    return this;
  }

  /** Without compression, which is the quickest to start from. */
  public void write(Path target) throws IOException {
    write(target, ZipEntry.STORED);
  }

  private void write(Path target, int method) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(entry(file.getKey(), file.getValue(), method));
        zip.write(file.getValue());
      }
    }
  }

  /** For a jar that is to be downloaded. */
  public void writeCompressed(Path target) throws IOException {
    write(target, ZipEntry.DEFLATED);
  }

  /** Whether it is a published jar, named after its fingerprint, and has another. */
  public static boolean isDamaged(Path jar) {
    String name = String.valueOf(jar.getFileName());
    return name.matches(".+-\\p{XDigit}{16}\\.jar")
        && !name.endsWith(fingerprint(List.of(jar)) + ".jar");
  }

  /** Changes whenever any of the code does. */
  public static String fingerprint(List<Path> jars) {
    MessageDigest digest = Digest.sha256();
    for (Path jar : jars) {
      try {
        digest.update(Files.readAllBytes(jar));
      } catch (IOException e) {
        throw Failure.setup(
                "Cannot read the jar " + jar + ": " + Disk.reason(e) + ".",
                "Start pplx through JBang, and install from there.")
            .causedBy(e);
      }
    }
    return HexFormat.of().formatHex(digest.digest(), 0, 8);
  }

  static String fingerprint(String text) {
    return HexFormat.of().formatHex(Digest.sha256().digest(text.getBytes(UTF_8)), 0, 4);
  }

  /**
   * The AOT cache leaves out class files from before Java 6, such as picocli's, along with every
   * class that extends one. The same code with stack maps and a newer version is kept.
   */
  private static byte[] cacheable(byte[] original) {
    if (original.length < 8 || ByteBuffer.wrap(original).getShort(6) >= ClassFile.JAVA_6_VERSION) {
      return original;
    }
    try {
      ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
      ClassModel model = format.parse(original);
      ClassTransform newer =
          (builder, part) ->
              builder.with(
                  part instanceof ClassFileVersion
                      ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                      : part);
      byte[] rewritten =
          format.transformClass(
              model,
              newer.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
      return format.verify(rewritten).isEmpty() ? rewritten : original;
    } catch (IllegalArgumentException e) {
      return original;
    }
  }

  private static byte[] joined(byte[] first, byte[] next) {
    return (new String(first, UTF_8) + "\n" + new String(next, UTF_8)).getBytes(UTF_8);
  }

  private static ZipEntry entry(String name, byte[] content, int method) {
    CRC32 sum = new CRC32();
    sum.update(content);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(method);
    entry.setTimeLocal(TIME);
    entry.setSize(content.length);
    entry.setCrc(sum.getValue());
    return entry;
  }
}
