//SOURCES lib/host/package-info.java
package app;
public class pplx { public static void main(String[] a) {} }
