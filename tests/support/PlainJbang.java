package tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import lib.host.Host;
import lib.host.Invocation;

/** JBang as its users have it: its own jar behind a bare launcher, with none of our wrapper. */
public final class PlainJbang {
  private final Sandbox sandbox;
  private final Path launcher;

  /** Puts it first on the sandbox's PATH. */
  public PlainJbang(Sandbox sandbox) {
    this(sandbox, "");
  }

  private PlainJbang(Sandbox sandbox, String prelude) {
    var jar = caches().resolve("pplx/jbang-cli-0.132.1-all.jar");
    assumeTrue(Files.exists(jar), "./jbang hands over to your own JBang, and has fetched no jar");
    this.sandbox = sandbox;
    lendCaches(sandbox);
    launcher =
        sandbox.write(
            "jbang-bin/jbang",
            """
            #!/usr/bin/env bash
            %s
            export JBANG_NO_VERSION_CHECK=true JBANG_RUNTIME_SHELL=bash JBANG_LAUNCH_CMD=$0
            line=$("$JAVA_HOME/bin/java" ${JBANG_OWN_OPTIONS-} $JBANG_JAVA_OPTIONS -jar %s "$@")
            status=$?
            [ $status != 255 ] || eval "exec $line"
            [ -z "$line" ] || echo "$line"
            exit $status
            """
                .formatted(prelude, Invocation.quoted(jar.toString())));
    assertTrue(launcher.toFile().setExecutable(true));
    sandbox.env.put("PATH", launcher.getParent() + ":" + System.getenv("PATH"));
    sandbox.env.put("JBANG_OWN_OPTIONS", "-XX:TieredStopAtLevel=1");
  }

  /** Stands in for JBang 0.139 and later, which hand {@code @file} on as it is. */
  public static PlainJbang thatLeavesAtAlone(Sandbox sandbox) {
    return new PlainJbang(
        sandbox,
        """
        [ "$1" != --version ] || exec echo 0.141.0
        set -- "${@/#@/@@}"
        """);
  }

  /** The libraries and JBang's jar stay where they are; what JBang builds goes to the sandbox. */
  public static void lendCaches(Sandbox sandbox) {
    var repository = System.getProperty("user.home") + "/.m2/repository";
    sandbox.env.put("JBANG_REPO", System.getenv().getOrDefault("JBANG_REPO", repository));
    sandbox.env.put("XDG_CACHE_HOME", caches().toString());
    sandbox.env.put("JBANG_DIR", sandbox.root.resolve("jbang").toString());
    // JBang looks every alias up in a catalog on GitHub too. A dead proxy keeps that on loopback.
    sandbox.env.put("JBANG_JAVA_OPTIONS", "-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=1");
    sandbox.env.put("JAVA_HOME", System.getProperty("java.home"));
  }

  private static Path caches() {
    return Path.of(
        System.getenv().getOrDefault("XDG_CACHE_HOME", Host.system().userHome() + "/.cache"));
  }

  /** JBang with these arguments and no input. */
  public ProcessBuilder builder(String... arguments) {
    var command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(List.of(arguments));
    return sandbox.builder(command).redirectInput(Path.of("/dev/null").toFile());
  }

  public Result run(String... arguments) {
    return new Child(builder(arguments)).finish();
  }
}
