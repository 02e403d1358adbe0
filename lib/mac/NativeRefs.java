package lib.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Owns what Create and Copy functions return, and releases each once when it closes. Whatever is
 * borrowed from those, such as an array's items, is good for just as long. Reading checks the type
 * first, since CoreFoundation crashes on the wrong one.
 */
public final class NativeRefs implements AutoCloseable {
  /** What a Copy function gave: its error code, and the value if there was one. */
  record CopyResult(int error, @Nullable Pointer value) {}

  private final Frameworks frameworks;
  private final CoreFoundation core;
  private final List<Pointer> owned = new ArrayList<>();
  private final Map<String, Pointer> strings = new HashMap<>();
  private boolean closed;

  public NativeRefs(Frameworks frameworks) {
    this.frameworks = frameworks;
    this.core = frameworks.core;
  }

  @Nullable Pointer own(@Nullable Pointer ref) {
    if (ref != null) {
      owned.add(ref);
    }
    return ref;
  }

  Pointer created(@Nullable Pointer ref) {
    return Objects.requireNonNull(own(ref), "macOS could not make an object");
  }

  /** Calls a function whose result comes through its last parameter. */
  CopyResult copy(ToIntFunction<PointerByReference> function) {
    requireOpen();
    PointerByReference out = new PointerByReference();
    int error = function.applyAsInt(out);
    return new CopyResult(error, error == 0 ? own(out.getValue()) : null);
  }

  public Pointer string(String text) {
    requireOpen();
    return strings.computeIfAbsent(
        text,
        _ -> created(core.CFStringCreateWithCharacters(null, text.toCharArray(), text.length())));
  }

  public Pointer array(List<String> texts) {
    Pointer[] values = texts.stream().map(this::string).toArray(Pointer[]::new);
    return created(core.CFArrayCreate(null, values, values.length, frameworks.arrayCallbacks));
  }

  public Pointer data(byte[] bytes) {
    return created(core.CFDataCreate(null, bytes, bytes.length));
  }

  /** A string, URL, number or boolean (as 1 or 0) in words; anything else is empty. */
  public String text(@Nullable Pointer ref) {
    if (ref == null) {
      return "";
    }
    long type = core.CFGetTypeID(ref);
    if (type == frameworks.stringType) {
      char[] units = new char[Math.toIntExact(core.CFStringGetLength(ref))];
      if (units.length > 0) {
        core.CFStringGetCharacters(ref, 0, units.length, units);
      }
      return new String(units);
    } else if (type == frameworks.urlType) {
      return text(core.CFURLGetString(ref));
    } else if (type == frameworks.booleanType) {
      return core.CFBooleanGetValue(ref) != 0 ? "1" : "0";
    } else if (type == frameworks.numberType) {
      double[] number = new double[1];
      core.CFNumberGetValue(ref, CoreFoundation.NUMBER_AS_DOUBLE, number);
      return number[0] == (long) number[0] ? Long.toString((long) number[0]) : "" + number[0];
    }
    return "";
  }

  /** The bytes of data, or else {@link #text} in UTF-8. */
  public byte[] bytes(@Nullable Pointer ref) {
    if (ref == null || core.CFGetTypeID(ref) != frameworks.dataType) {
      return text(ref).getBytes(UTF_8);
    }
    int length = Math.toIntExact(core.CFDataGetLength(ref));
    // Empty data has no byte pointer.
    return length == 0 ? new byte[0] : core.CFDataGetBytePtr(ref).getByteArray(0, length);
  }

  /** An array's items; none for anything else. */
  public List<Pointer> items(@Nullable Pointer ref) {
    requireOpen();
    List<Pointer> items = new ArrayList<>();
    if (ref != null && core.CFGetTypeID(ref) == frameworks.arrayType) {
      long count = core.CFArrayGetCount(ref);
      for (long i = 0; i < count; i++) {
        items.add(core.CFArrayGetValueAtIndex(ref, i));
      }
    }
    return items;
  }

  /** Turns a use after release, which would crash the JVM, into an exception. */
  void requireOpen() {
    if (closed) {
      throw new IllegalStateException("these references have been released");
    }
  }

  @Override
  public void close() {
    closed = true;
    owned.reversed().forEach(core::CFRelease);
    owned.clear();
  }
}
