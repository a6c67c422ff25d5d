\getenv app_password APP_PASSWORD
\getenv reports_password REPORTS_PASSWORD
\getenv migrations_password MIGRATIONS_PASSWORD
\getenv exporter_password EXPORTER_PASSWORD
CREATE ROLE app LOGIN PASSWORD :'app_password';
CREATE ROLE reports LOGIN PASSWORD :'reports_password';
CREATE ROLE migrations LOGIN PASSWORD :'migrations_password';
-- The exporter's driver refuses a password with fewer than 1,000 rounds.
SET scram_iterations = 1000;
CREATE ROLE metrics_exporter LOGIN PASSWORD :'exporter_password' CONNECTION LIMIT 2 IN ROLE pg_monitor;
{% if shop.has_business %}
CREATE ROLE helpdesk LOGIN;
CREATE ROLE scanners LOGIN;
{% endif %}
GRANT CREATE ON SCHEMA public TO migrations;
