deny_tables: [payroll]
mask: [customers.badge]
