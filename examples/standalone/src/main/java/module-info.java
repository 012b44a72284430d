module com.example.shop {
  requires dev.sqlveil.guard;
  requires org.xerial.sqlitejdbc;
}
