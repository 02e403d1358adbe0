package tests.mac;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.NativeLibrary;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToIntBiFunction;
import lib.host.Host;
import lib.mac.MacOs;
import tests.mac.StandInPrograms.Exit;
import tests.mac.Wire.Ref;
import tests.mac.Wire.Reply;
import tests.support.Sandbox;

/**
 * A Mac for the real JNA code to talk to, through frameworks.c, from this process or another. A
 * subclass installs an app and draws its window. Calls are served one at a time under its monitor.
 */
public class StandInMac implements AutoCloseable {
  private static final Ref APPLICATION = new Ref(0, 0);

  private static final long CHANGES_PER_PASTEBOARD = 1L << 32;

  public final StandInClipboard clipboard = new StandInClipboard(0);

  /** A pasteboard with any other name. It outlives a process that is killed while using it. */
  public final StandInClipboard namedPasteboard = new StandInClipboard(CHANGES_PER_PASTEBOARD);

  public final StandInPrograms programs = new StandInPrograms();

  /** The installed app's preferences: strings, or bytes for data. */
  public final Map<String, Object> preferences = new ConcurrentHashMap<>();

  public final Set<String> preferencesRead = ConcurrentHashMap.newKeySet();

  /** Whatever pplx did that it never should. Closing fails if there is any. */
  public final List<String> offences = new CopyOnWriteArrayList<>();

  public final AtomicInteger accessibilityCalls = new AtomicInteger();

  /** Added to every Accessibility call. */
  public volatile Duration callDelay = Duration.ZERO;

  public volatile boolean granted = true;
  public volatile boolean locked;
  public volatile boolean overSsh;
  public volatile boolean hasDisplay = true;
  public volatile boolean windowOpen = true;
  public volatile boolean hung;

  /** AXWindows then leaves the window out, and only this attribute of the app still gives it. */
  public volatile String onAnotherSpace = "";

  /** The error to put in an attribute's slot, given the element's key and the attribute; or 0. */
  public volatile ToIntBiFunction<String, String> slotError = (_, _) -> 0;

  /** Whether the window's last leaf lists the window as its child. */
  public volatile boolean cyclic;

  /** Every element goes stale once in this many calls; 0 for never. */
  public volatile int redrawEvery;

  protected final Sandbox sandbox;
  private final Path root;
  private final Path socket;
  private final ServerSocketChannel server;
  private final List<SocketChannel> clients = new CopyOnWriteArrayList<>();
  private final Map<String, Long> ids = new HashMap<>();
  private final Map<Long, Part> drawn = new HashMap<>();
  private List<Part> windows = List.of();
  private long nextId = 1;
  private String bundleId = "";
  private Path bundle;
  private Path executable;
  private Process process;

  /** Puts its programs first on the sandbox's PATH. */
  public StandInMac(Sandbox sandbox) throws IOException {
    this.sandbox = sandbox;
    root = sandbox.root.toRealPath().resolve("volume");
    // A socket's path must be short, which one inside the sandbox may not be.
    socket = Files.createTempDirectory(Path.of("/tmp"), "pplx").resolve("socket");
    server =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(socket));
    Volume.create(root, socket);
    sandbox.env.put("PATH", Volume.programs(root) + ":" + sandbox.env.get("PATH"));
    Thread.ofPlatform().daemon().start(new FutureTask<>(this::accept));
  }

  /** This Mac, for code in this JVM. */
  public MacOs os() {
    return os(sandbox.host());
  }

  public MacOs os(Host host) {
    return new MacOs(host, root);
  }

  /**
   * What makes another JVM take this for its machine. On a real Mac the test is skipped, since that
   * JVM would also find the real apps.
   */
  public List<String> jvmOptions() throws IOException {
    assumeTrue(!Host.isMac(), "a process on a Mac could reach the real app");
    return List.of(
        "-Dos.name=Mac OS X",
        "-Djna.boot.library.path=" + Volume.unpackJna(root),
        "-Djna.library.path=" + root.resolve("usr/lib"));
  }

  /** Takes away the preference functions and {@code ioreg}. Call it before anything is loaded. */
  public void withoutExtras() throws IOException {
    assumeTrue(!Host.isMac(), "a Mac would not load a library that was changed after signing");
    var library = Files.readString(Volume.library(root), ISO_8859_1);
    Files.writeString(
        Volume.library(root), library.replace("CFPreferences", "NoPreferences"), ISO_8859_1);
    Files.delete(Volume.programs(root).resolve("ioreg"));
  }

  /** How many CoreFoundation objects this JVM holds. */
  public long liveObjects() {
    return NativeLibrary.getInstance(Volume.library(root).toString())
        .getFunction("StandInLiveObjects")
        .invokeLong(new Object[0]);
  }

  /** Installs an app under the user's Applications folder, with either kind of Info.plist. */
  public synchronized void install(String name, String id, boolean binaryInfo) throws IOException {
    bundleId = id;
    bundle = sandbox.root.toRealPath().resolve("Applications").resolve(name);
    var info =
        binaryInfo
            ? "bplist00_\u0010\u0012CFBundleIdentifier_\u0010" + id
            : "<plist><dict>\n\t<key>CFBundleIdentifier</key>\n\t<string>"
                + id
                + "</string>\n</dict></plist>";
    executable = Volume.installApp(bundle, info.getBytes(UTF_8));
  }

  public synchronized void launch() {
    try {
      if (!isRunning()) {
        process = new ProcessBuilder(executable.toString()).start();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public synchronized boolean isRunning() {
    return process != null && process.isAlive();
  }

  public synchronized void quit() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  /** The app's windows now, or null if nothing has changed since they were last drawn. */
  protected List<Part> draw() {
    return null;
  }

  /** The user or pplx did something, so the next drawing may differ. */
  protected void touched() {}

  protected void opened(String url) {
    offences.add("opened " + url);
  }

  protected void escaped() {
    offences.add("pressed Escape");
  }

  private Void accept() throws IOException {
    while (true) {
      var client = server.accept();
      clients.add(client);
      Thread.ofPlatform().daemon().start(new FutureTask<>(() -> serve(client)));
    }
  }

  private Void serve(SocketChannel client) throws IOException {
    try (client) {
      var in = new BufferedInputStream(Channels.newInputStream(client));
      var out = new BufferedOutputStream(Channels.newOutputStream(client));
      while (true) {
        var request = (List<?>) Wire.read(in);
        var function = new String((byte[]) request.getFirst(), UTF_8);
        if (function.startsWith("AX")) {
          LockSupport.parkNanos(callDelay.toNanos());
        }
        Reply reply;
        try {
          reply = call(function, request.subList(1, request.size()));
        } catch (RuntimeException | AssertionError e) {
          offences.add(function + ": " + e);
          reply = Reply.error(-25200);
        }
        Wire.write(out, Arrays.asList(reply.status(), reply.value()));
        out.flush();
      }
    } finally {
      clients.remove(client);
    }
  }

  private synchronized Reply call(String function, List<?> arguments) {
    return switch (function) {
      case "run" -> {
        var words = arguments.stream().map(word -> new String((byte[]) word, UTF_8)).toList();
        var exit = run(words.getFirst(), words.subList(1, words.size()));
        yield Reply.ok(
            List.of(exit.code(), exit.out().getBytes(UTF_8), exit.err().getBytes(UTF_8)));
      }
      case "AXIsProcessTrusted" -> Reply.error(granted ? 0 : 1);
      case "responsibility_get_pid_responsible_for_pid" -> Reply.ok(arguments.getFirst());
      case "CFPreferencesCopyAppValue" ->
          Reply.ok(preference(arguments.get(0), (String) arguments.get(1)));
      case "CGSessionCopyCurrentDictionary" ->
          Reply.ok(
              overSsh
                  ? null
                  : Map.of(locked ? "CGSSessionScreenIsLocked" : "kCGSSessionOnConsoleKey", true));
      case "CGEventPostToPid" -> {
        if (arguments.equals(List.of(process.pid(), 53L, 1L, 0L))) {
          escaped();
          touched();
        } else if (!arguments.equals(List.of(process.pid(), 53L, 0L, 0L))) {
          offences.add("posted the key " + arguments);
        }
        yield Reply.ok(null);
      }
      case "PasteboardCreate" ->
          Reply.ok(
              arguments.getFirst().equals("com.apple.pasteboard.clipboard")
                  ? 0
                  : CHANGES_PER_PASTEBOARD);
      default ->
          function.startsWith("AX")
              ? accessibility(function, arguments)
              : ((Long) arguments.getFirst() < CHANGES_PER_PASTEBOARD ? clipboard : namedPasteboard)
                  .call(function, arguments);
    };
  }

  private Object preference(Object domain, String key) {
    preferencesRead.add(key);
    return domain.equals(bundleId) ? preferences.get(key) : null;
  }

  private Exit run(String program, List<String> words) {
    return switch (program) {
      case "id" -> new Exit(0, words.equals(List.of("-u")) ? "501\n" : "", "");
      case "launchctl" -> programs.launchctl(words);
      case "sysadminctl" -> programs.sysadminctl(words);
      case "ioreg" ->
          new Exit(
              0,
              "\"IOConsoleUsers\" = ({\"kCGSSessionOnConsoleKey\"=Yes"
                  + (locked ? ",\"CGSSessionScreenIsLocked\"=Yes" : "")
                  + "})\n",
              "");
      case "defaults" -> {
        assertTrue(words.size() == 3 && words.getFirst().equals("read"), "read one key: " + words);
        var value =
            words.get(1).equals(bundle + "/Contents/Info")
                ? bundleId
                : preference(words.get(1), words.get(2));
        yield switch (value) {
          case null -> new Exit(1, "", "The domain/default pair does not exist\n");
          case byte[] data ->
              new Exit(0, "{length = " + data.length + ", bytes = 0x7b22 ... 7d}\n", "");
          default -> new Exit(0, value + "\n", "");
        };
      }
      default -> {
        assertEquals(List.of("-g", "-a", bundle.toString()), words.subList(0, 3), "take no focus");
        launch();
        windowOpen = true;
        words.stream().skip(3).forEach(this::opened);
        touched();
        yield new Exit(0, "", "");
      }
    };
  }

  private Reply accessibility(String function, List<?> arguments) {
    var ref = (Ref) arguments.getFirst();
    int calls = accessibilityCalls.incrementAndGet();
    if (!granted) {
      return Reply.error(-25211);
    }
    if (hung || !isRunning() || ref.pid() != process.pid()) {
      return Reply.error(-25204);
    }
    if (redrawEvery > 0 && calls % redrawEvery == 0) {
      ids.clear();
      touched();
    }
    var now = draw();
    if (now != null) {
      windows = now;
      drawn.clear();
      windows.forEach(this::register);
    }
    var part = ref.id() == APPLICATION.id() ? new Part("", "AXApplication") : drawn.get(ref.id());
    if (part == null || (ref.id() != APPLICATION.id() && !isVisible())) {
      return Reply.error(-25202);
    }
    switch (function) {
      case "AXUIElementCopyMultipleAttributeValues":
        var slots = new ArrayList<>();
        for (var name : (List<?>) arguments.get(1)) {
          int error = slotError.applyAsInt(part.key, (String) name);
          var slot = error == 0 ? attribute(part, (String) name) : new Wire.AxError(error);
          slots.add(slot != null || slots.size() % 2 == 0 ? slot : new Wire.AxError(-25212));
        }
        return Reply.ok(slots);
      case "AXUIElementCopyActionNames":
        return Reply.ok(List.copyOf(part.actions.keySet()));
      case "AXUIElementSetAttributeValue":
        if (part.writer == null || !arguments.get(1).equals("AXValue")) {
          return Reply.error(-25205);
        }
        part.writer.accept((String) arguments.get(2));
        touched();
        return Reply.ok(null);
      default:
        if (!part.actions.containsKey(arguments.get(1))) {
          return Reply.error(-25206);
        }
        part.actions.get(arguments.get(1)).run();
        touched();
        return Reply.error(part.pressStatus);
    }
  }

  private boolean isVisible() {
    return hasDisplay && windowOpen && !locked;
  }

  private void register(Part part) {
    assertNull(drawn.put(ids.computeIfAbsent(part.key, _ -> nextId++), part), part.key);
    part.children.forEach(this::register);
  }

  private Object attribute(Part part, String name) {
    var self = List.of(new Ref(process.pid(), APPLICATION.id()));
    if (part.key.isEmpty() && name.equals("AXWindows")) {
      var here = onAnotherSpace.isEmpty() ? windows : List.<Part>of();
      return isVisible() ? refs(here) : hasDisplay ? self : List.of();
    }
    if (part.key.isEmpty() && List.of("AXMainWindow", "AXFocusedWindow").contains(name)) {
      boolean given = onAnotherSpace.isEmpty() || onAnotherSpace.equals(name);
      return given && isVisible() && !windows.isEmpty() ? refs(windows).getLast() : null;
    }
    if (!name.equals("AXChildren")) {
      return part.attributes.get(name);
    }
    if (part.key.isEmpty()) {
      return hasDisplay ? List.of() : self;
    }
    if (cyclic && part.children.isEmpty() && part.attributes.get("AXRole").equals("AXTextArea")) {
      return refs(List.of(windows.getLast()));
    }
    return part.children.isEmpty() ? null : refs(part.children);
  }

  private List<Ref> refs(List<Part> parts) {
    return parts.stream().map(part -> new Ref(process.pid(), ids.get(part.key))).toList();
  }

  /** Fails if pplx committed an offence or left a reference unreleased. */
  @Override
  public void close() throws IOException {
    quit();
    server.close();
    for (var client : clients) {
      client.close();
    }
    Files.deleteIfExists(socket);
    Files.deleteIfExists(socket.getParent());
    assertEquals(List.of(), offences);
    assertEquals(0, liveObjects(), "references left unreleased");
  }
}
