///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Times the installed launcher against Perplexity's own MCP server, on loopback stand-ins.
//DESCRIPTION With words, only those sections: calls, tls, npx, http, start, catalog, size, history, verify, batch, rows, web, desktop.
//JAVA 25+
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED
//SOURCES run.java
package tests;

public class benchmark {
  public static void main(String[] args) throws Exception {
    tests.bench.Bench.run(java.util.List.of(args));
    System.exit(0);
  }
}
