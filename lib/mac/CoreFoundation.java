package lib.mac;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * CoreFoundation on 64-bit macOS. A C {@code Boolean} is a {@code byte}: JNA's {@code boolean}
 * reads 32 bits, of which the upper 24 may hold anything. A null allocator is the default one.
 */
interface CoreFoundation extends Library {
  long NUMBER_AS_DOUBLE = 6;

  Pointer CFRetain(Pointer ref);

  void CFRelease(Pointer ref);

  byte CFEqual(Pointer one, Pointer other);

  long CFGetTypeID(Pointer ref);

  long CFStringGetTypeID();

  long CFArrayGetTypeID();

  long CFNumberGetTypeID();

  long CFBooleanGetTypeID();

  long CFURLGetTypeID();

  long CFDataGetTypeID();

  @Nullable Pointer CFStringCreateWithCharacters(
      @Nullable Pointer allocator, char[] units, long count);

  long CFStringGetLength(Pointer string);

  /** The two longs are a CFRange, which Intel and Apple silicon both pass in two registers. */
  void CFStringGetCharacters(Pointer string, long location, long length, char[] units);

  @Nullable Pointer CFArrayCreate(
      @Nullable Pointer allocator, Pointer[] values, long count, Pointer callbacks);

  long CFArrayGetCount(Pointer array);

  Pointer CFArrayGetValueAtIndex(Pointer array, long index);

  byte CFNumberGetValue(Pointer number, long type, double[] value);

  byte CFBooleanGetValue(Pointer truth);

  Pointer CFURLGetString(Pointer url);

  @Nullable Pointer CFDictionaryGetValue(Pointer dictionary, Pointer key);

  @Nullable Pointer CFDataCreate(@Nullable Pointer allocator, byte[] bytes, long count);

  long CFDataGetLength(Pointer data);

  Pointer CFDataGetBytePtr(Pointer data);

  byte CFPreferencesAppSynchronize(Pointer application);

  @Nullable Pointer CFPreferencesCopyAppValue(Pointer key, Pointer application);
}
