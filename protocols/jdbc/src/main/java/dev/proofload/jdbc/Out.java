package dev.proofload.jdbc;

import java.sql.JDBCType;

/** Stands for a procedure's OUT parameter. Its value becomes the column {@code name}. */
public record Out(String name, JDBCType type) {
  @Override
  public String toString() {
    return "OUT " + name;
  }
}
