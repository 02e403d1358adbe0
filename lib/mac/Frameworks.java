package lib.mac;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The loaded system libraries, and the calls that need no more than one reference. */
public final class Frameworks {
  private static final short ESCAPE = 53;
  private static final float REPLY_LIMIT_SECONDS = 2;

  final CoreFoundation core;
  final ApplicationServices services;
  final Pointer arrayCallbacks;
  final long stringType;
  final long arrayType;
  final long numberType;
  final long booleanType;
  final long urlType;
  final long dataType;
  final long elementType;
  final long valueType;

  /** It may still be waiting for an app that never answers. */
  volatile @Nullable Future<?> lastPasteboardRead;

  private final CoreGraphics graphics;
  private final Path root;

  Frameworks(Path root) {
    this.root = root;
    core = Native.load(path("CoreFoundation"), CoreFoundation.class);
    services = Native.load(path("ApplicationServices"), ApplicationServices.class);
    graphics = Native.load(path("CoreGraphics"), CoreGraphics.class);
    arrayCallbacks =
        Native.getNativeLibrary(core).getGlobalVariableAddress("kCFTypeArrayCallBacks");
    stringType = core.CFStringGetTypeID();
    arrayType = core.CFArrayGetTypeID();
    numberType = core.CFNumberGetTypeID();
    booleanType = core.CFBooleanGetTypeID();
    urlType = core.CFURLGetTypeID();
    dataType = core.CFDataGetTypeID();
    elementType = services.AXUIElementGetTypeID();
    valueType = services.AXValueGetTypeID();
    try (NativeRefs refs = new NativeRefs(this)) {
      // Set on this element, the limit covers every call that the process makes.
      services.AXUIElementSetMessagingTimeout(
          refs.created(services.AXUIElementCreateSystemWide()), REPLY_LIMIT_SECONDS);
    }
  }

  /**
   * A bare name would let a library in the current folder take the framework's place, so it is used
   * only where JNA has been told where to look.
   */
  private String path(String name) {
    return System.getProperty("jna.library.path") != null
        ? name
        : root.resolve("System/Library/Frameworks/" + name + ".framework/" + name).toString();
  }

  boolean isTrusted() {
    return services.AXIsProcessTrusted() != 0;
  }

  /** Empty when this process has no graphical session to ask. */
  public Optional<Boolean> isScreenLocked() {
    try (NativeRefs refs = new NativeRefs(this)) {
      Pointer session = refs.own(graphics.CGSessionCopyCurrentDictionary());
      if (session == null) {
        return Optional.empty();
      }
      Pointer locked = core.CFDictionaryGetValue(session, refs.string("CGSSessionScreenIsLocked"));
      return Optional.of(refs.text(locked).equals("1"));
    }
  }

  /** The program that macOS holds answerable for this one, where its private call exists. */
  Optional<String> responsibleProgram() {
    try {
      int pid =
          NativeLibrary.getInstance(root.resolve("usr/lib/libSystem.B.dylib").toString())
              .getFunction("responsibility_get_pid_responsible_for_pid")
              .invokeInt(new Object[] {(int) ProcessHandle.current().pid()});
      return pid <= 0
          ? Optional.empty()
          : ProcessHandle.of(pid).flatMap(process -> process.info().command());
    } catch (UnsatisfiedLinkError e) {
      return Optional.empty();
    }
  }

  /** One preference that holds data or a string; no bytes when it is not set. */
  byte[] preference(String domain, String key) {
    try (NativeRefs refs = new NativeRefs(this)) {
      // Without this, a long-lived process would go on seeing the first value that it read.
      core.CFPreferencesAppSynchronize(refs.string(domain));
      return refs.bytes(
          refs.own(core.CFPreferencesCopyAppValue(refs.string(key), refs.string(domain))));
    }
  }

  /** Sends Escape to that process alone, whichever app is in front. */
  public void pressEscape(int pid) {
    try (NativeRefs refs = new NativeRefs(this)) {
      for (byte down : new byte[] {1, 0}) {
        Pointer event = refs.created(graphics.CGEventCreateKeyboardEvent(null, ESCAPE, down));
        // A new event inherits whatever modifier keys the user is holding.
        graphics.CGEventSetFlags(event, 0);
        graphics.CGEventPostToPid(pid, event);
      }
    }
  }
}
