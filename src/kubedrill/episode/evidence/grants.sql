-- Every right of every role, however it came by it: directly, as the owner, through PUBLIC or through another role.
WITH roles AS (SELECT * FROM pg_roles WHERE rolname !~ '^pg_'),
schemas AS (SELECT * FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'),
tables AS (
  SELECT c.oid, nspname || '.' || relname AS name, relowner
  FROM pg_class c JOIN schemas s ON s.oid = relnamespace WHERE relkind IN ('r', 'p', 'v', 'm')),
own (oid, object, privilege) AS (
  SELECT r.oid, t.name, p
  FROM roles r, tables t, unnest('{SELECT,INSERT,UPDATE,DELETE,TRUNCATE,REFERENCES,TRIGGER}'::text[]) p
  WHERE CASE WHEN p IN ('DELETE', 'TRUNCATE', 'TRIGGER') THEN has_table_privilege(r.oid, t.oid, p)
    ELSE has_any_column_privilege(r.oid, t.oid, p) END
  UNION ALL
  SELECT r.oid, 'the schema ' || nspname, 'CREATE' FROM roles r, schemas s WHERE has_schema_privilege(r.oid, s.oid, 'CREATE')
  UNION ALL
  SELECT oid, 'the server', p FROM pg_roles, LATERAL (VALUES
    ('SUPERUSER', rolsuper), ('CREATEROLE', rolcreaterole), ('CREATEDB', rolcreatedb), ('REPLICATION', rolreplication),
    ('BYPASSRLS', rolbypassrls), ('CREATE', has_database_privilege(oid, current_database(), 'CREATE')),
    (rolname::text, rolname ~ '^pg_')) attributes (p, held)
  WHERE held),
held AS (
  SELECT r.oid, object, json_agg(DISTINCT privilege) AS privileges
  FROM roles r JOIN own ON pg_has_role(r.oid, own.oid, 'MEMBER') GROUP BY 1, 2)
SELECT json_build_object(
  'privileges', (
    SELECT json_object_agg(rolname, (SELECT coalesce(json_object_agg(object, privileges), '{}') FROM held WHERE oid = r.oid))
    FROM roles r),
  'owners', (SELECT coalesce(json_object_agg(name, pg_get_userbyid(relowner)), '{}') FROM tables))
