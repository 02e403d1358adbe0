///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Runs the official TypeScript MCP clients and the conformance suite against the HTTP server.
//DESCRIPTION Needs Node 24, and installs its packages with npm in a temporary folder.
//JAVA 25+
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED
//SOURCES run.java
package tests;

public class conformance {
  public static void main(String[] args) throws Exception {
    System.exit(tests.mcp.Conformance.passes() ? 0 : 1);
  }
}
