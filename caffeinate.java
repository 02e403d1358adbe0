///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Keeps an unattended Mac awake for the desktop backend: setup, remove, status.
//JAVA 25+
//CDS
//SOURCES lib/cli/package-info.java lib/cli/mac/package-info.java
package app;

public class caffeinate {
  public static void main(String[] args) {
    lib.cli.Cli.main(new lib.cli.Program(lib.cli.mac.Mac.caffeinate()), args);
  }
}
