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
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import lib.core.Failure;
import lib.host.Disk;

/** The running program's jars as one, which the JVM opens and checks faster than a dozen. */
public final class AppJar {
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "module-info\\.class|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]*\\.(SF|RSA|DSA|EC))");

  private AppJar() {}

  /** Writes the merged jar. As on a class path, the first of two files wins; services add up. */
  public static void write(List<Path> jars, Path target) throws IOException {
    Map<String, byte[]> files = new LinkedHashMap<>();
    for (Path path : jars) {
      try (JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
        for (JarEntry entry : jar.versionedStream().toList()) {
          String name = entry.getName();
          if (!LEFT_OUT.matcher(name).matches()) {
            try (InputStream in = jar.getInputStream(entry)) {
              files.merge(
                  name,
                  name.endsWith(".class") ? cacheable(in.readAllBytes()) : in.readAllBytes(),
                  (first, next) ->
                      name.matches("META-INF/services/.+") ? joined(first, next) : first);
            }
          }
        }
      }
    }
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(stored(file.getKey(), file.getValue()));
        zip.write(file.getValue());
      }
    }
  }

  /** Changes whenever any of the code does. */
  static String fingerprint(List<Path> jars) {
    MessageDigest digest = sha256();
    for (Path jar : jars) {
      try {
        digest.update(Files.readAllBytes(jar));
      } catch (IOException e) {
        throw Failure.setup(
            "Cannot read the jar " + jar + ": " + Disk.reason(e) + ".",
            "Run pplx through JBang: jbang pplx.java install");
      }
    }
    return HexFormat.of().formatHex(digest.digest(), 0, 8);
  }

  static String fingerprint(String text) {
    return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)), 0, 4);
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

  private static ZipEntry stored(String name, byte[] content) {
    CRC32 sum = new CRC32();
    sum.update(content);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(content.length);
    entry.setCrc(sum.getValue());
    return entry;
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
