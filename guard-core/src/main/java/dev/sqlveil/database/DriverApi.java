package dev.sqlveil.database;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An object of a JDBC driver, for what JDBC has no method for. Reflection spares a dependency. */
record DriverApi(Object target) {
  /** By name, so only one overload of each method may be called. */
  private static final ByName<Method> METHODS = new ByName<>();

  /** The drivers' classes as each class of a pool sees them. */
  private static final ByName<Class<?>> SEEN_BY = new ByName<>();

  /** A map for each class, which goes when the class does. */
  private static final class ByName<T> extends ClassValue<Map<String, T>> {
    @Override
    protected Map<String, T> computeValue(Class<?> type) {
      return new ConcurrentHashMap<>();
    }
  }

  /** The driver's own object behind any pool; null if the driver is another one. */
  static @Nullable DriverApi behind(Wrapper pooled, String className) throws SQLException {
    Map<String, Class<?>> seen = SEEN_BY.get(pooled.getClass());
    Class<?> type = seen.get(className);
    if (type == null) {
      type = load(className, pooled.getClass().getClassLoader());
    }
    if (type != null && pooled.isWrapperFor(type)) {
      seen.putIfAbsent(className, type);
      return new DriverApi(pooled.unwrap(type));
    }
    type = load(className, Thread.currentThread().getContextClassLoader());
    return type != null && pooled.isWrapperFor(type) ? new DriverApi(pooled.unwrap(type)) : null;
  }

  private static @Nullable Class<?> load(String className, @Nullable ClassLoader loader) {
    try {
      return Class.forName(className, false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  /**
   * Calls a public method whose parameters, if any, are enums, sets, {@code int} or {@code
   * boolean}.
   */
  @Nullable Object call(String method, Object... arguments) throws SQLException {
    try {
      return find(method, arguments).invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new SQLException("This version of the JDBC driver lacks " + method + ".", e);
    }
  }

  private Method find(String name, Object... arguments) throws NoSuchMethodException {
    Map<String, Method> known = METHODS.get(target.getClass());
    Method method = known.get(name);
    if (method == null) {
      var types = new Class<?>[arguments.length];
      for (int i = 0; i < types.length; i++) {
        types[i] =
            arguments[i] instanceof Enum<?> constant
                ? constant.getDeclaringClass()
                : arguments[i] instanceof Boolean
                    ? boolean.class
                    : arguments[i] instanceof Set ? Set.class : int.class;
      }
      method = target.getClass().getMethod(name, types);
      // Spares each call a walk of the stack for its caller.
      boolean unused = method.trySetAccessible();
      known.put(name, method);
    }
    return method;
  }

  /** A getter and its setter. */
  record Property(String getter, String setter) {
    Property(String name) {
      this("get" + name, "set" + name);
    }
  }

  /** Sets a property, and returns what it was. */
  Object replace(Property property, Object value) throws SQLException {
    Object before = get(property.getter());
    if (!before.equals(value)) {
      call(property.setter(), value);
    }
    return before;
  }

  /** The constant of that name in the same enum. */
  static Object siblingConstant(Object constant, String name) {
    return Arrays.stream(((Enum<?>) constant).getDeclaringClass().getEnumConstants())
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  /** Calls a method that returns a value. */
  Object get(String method, Object... arguments) throws SQLException {
    return Objects.requireNonNull(call(method, arguments), method);
  }
}
