package lib.mac;

import org.jspecify.annotations.Nullable;

import com.sun.jna.Library;
import com.sun.jna.Pointer;

/** The login session and key events. */
interface CoreGraphics extends Library {
  /** Null outside a graphical login, as over SSH. */
  @Nullable Pointer CGSessionCopyCurrentDictionary();

  @Nullable Pointer CGEventCreateKeyboardEvent(@Nullable Pointer source, short key, byte down);

  void CGEventSetFlags(Pointer event, long flags);

  void CGEventPostToPid(int pid, Pointer event);
}
