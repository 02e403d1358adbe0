package lib.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the C library, because {@code System.console()} cannot tell the streams apart. */
final class SystemTerminal implements Terminal {
  private static final int FILE_TYPE = 0xF000;
  private static final int CHARACTER_DEVICE = 0x2000;
  private static final int REGULAR_FILE = 0x8000;
  private static final int UNKNOWN = -1;

  private final Map<Stream, Boolean> attached = new ConcurrentHashMap<>();

  @Override
  public boolean isAttached(Stream stream) {
    return attached.computeIfAbsent(
        stream,
        s -> Host.isWindows() ? isWindowsConsole() : mayBeTerminal(s) && measure(s) != null);
  }

  @Override
  public Size size() {
    for (Stream stream : List.of(Stream.OUT, Stream.ERR)) {
      Size size = !Host.isWindows() && isAttached(stream) ? measure(stream) : null;
      if (size != null && size.columns() > 0 && size.rows() > 0) {
        return size;
      }
    }
    return Terminal.super.size();
  }

  @Override
  public boolean isPipedOut() {
    int type = fileType(Stream.OUT);
    return type != CHARACTER_DEVICE && type != REGULAR_FILE;
  }

  @Override
  public boolean hasUnreadInput() {
    return switch (fileType(Stream.IN)) {
      case CHARACTER_DEVICE -> false;
      case REGULAR_FILE -> isAtStartOfUsersFile();
      default -> !isAttached(Stream.IN);
    };
  }

  /** A shell loop that reads its lines from a file shares its place in that file with us. */
  private static boolean isAtStartOfUsersFile() {
    try {
      // With the input closed, the first file that Java opens for itself takes its descriptor.
      Path modules = Path.of(System.getProperty("java.home"), "lib", "modules");
      return new FileInputStream(FileDescriptor.in).getChannel().position() == 0
          && !Files.isSameFile(file(Stream.IN), modules);
    } catch (IOException e) {
      return true;
    }
  }

  private static boolean isWindowsConsole() {
    return Optional.ofNullable(System.console()).map(Console::isTerminal).orElse(false);
  }

  /** Linking a native call takes tens of milliseconds, which pipes and files need not pay. */
  private static boolean mayBeTerminal(Stream stream) {
    int type = fileType(stream);
    return type == UNKNOWN || (type == CHARACTER_DEVICE && !isNullDevice(stream));
  }

  private static int fileType(Stream stream) {
    try {
      return (int) Files.getAttribute(file(stream), "unix:mode") & FILE_TYPE;
    } catch (IOException | UnsupportedOperationException e) {
      return UNKNOWN;
    }
  }

  private static boolean isNullDevice(Stream stream) {
    try {
      return Files.isSameFile(file(stream), Path.of("/dev/null"));
    } catch (IOException e) {
      return false;
    }
  }

  private static Path file(Stream stream) {
    return Path.of("/dev/fd/" + stream.descriptor);
  }

  /** Only a terminal has a window size, so one call answers both questions. */
  private static @Nullable Size measure(Stream stream) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment size = arena.allocate(JAVA_SHORT, 4);
      int result = (int) Libc.IOCTL.invokeExact(stream.descriptor, Libc.WINDOW_SIZE, size);
      return result == 0
          ? new Size(size.getAtIndex(JAVA_SHORT, 1), size.getAtIndex(JAVA_SHORT, 0))
          : null;
    } catch (Throwable e) {
      return null;
    }
  }

  private static final class Libc {
    static final long WINDOW_SIZE =
        System.getProperty("os.name").equals("Linux") ? 0x5413 : 0x40087468;
    static final MethodHandle IOCTL =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("ioctl"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS),
                Linker.Option.firstVariadicArg(2));
  }
}
