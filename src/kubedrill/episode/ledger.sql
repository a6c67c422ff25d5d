SELECT json_build_object(
  'orders', (
    SELECT coalesce(json_object_agg(o.id, json_build_object(
      'total_cents', o.total_cents,
      'shipped', o.status = 'shipped',
      'paid_cents', p.cents,
      'reserved', o.id IN (SELECT order_id FROM public.reservations))), '{}')
    FROM public.orders o LEFT JOIN public.payments p ON p.order_id = o.id),
  'prices', (SELECT coalesce(json_object_agg(id, price_cents), '{}') FROM public.products))
