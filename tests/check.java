///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Checks format, style and types. With --fix, formats the code first.
//JAVA 25+
//SOURCES support/Checks.java
package tests;

public class check {
  public static void main(String[] args) throws Exception {
    System.exit(tests.support.Checks.run(args));
  }
}
