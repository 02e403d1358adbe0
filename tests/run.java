///usr/bin/env jbang "$0" "$@" ; exit $?
//DESCRIPTION Runs the tests. With words, only the classes whose full names hold one of them.
//JAVA 25+
//JAVA_OPTIONS -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED
//COMPILE_OPTIONS -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC
//DEPS org.junit.jupiter:junit-jupiter:5.14.4 org.junit.platform:junit-platform-launcher:1.14.4
//SOURCES ../*.java ../lib/**/*.java */**.java
package tests;

public class run {
  public static void main(String[] args) throws Exception {
    System.exit(tests.support.Runner.run(args));
  }
}
