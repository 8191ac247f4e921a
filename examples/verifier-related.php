<?php
/**
 * Plugin Name: Verifier related box
 * Description: Lists the site's related articles under each post.
 *
 * Copy this file into wp-content/plugins/, activate it, and add to wp-config.php:
 *
 *     define('VERIFIER_URL', 'http://127.0.0.1:8000');
 *     define('VERIFIER_KEY', '…');  // a reader's key, once the verifier has accounts
 */

defined('ABSPATH') || exit;

/** The box's entries, or none while the verifier is away. Either answer is kept briefly. */
function verifier_related(int $post): array
{
    $entries = get_transient("verifier_related_$post");
    if ($entries !== false) {
        return $entries;
    }
    $query = http_build_query([
        'url' => get_permalink($post),
        'source' => wp_parse_url(home_url(), PHP_URL_HOST),
        'kind' => 'article',
        'limit' => 5,
    ]);
    $answer = wp_remote_get(VERIFIER_URL . "/api/related?$query", [
        'timeout' => 1,
        'redirection' => 0,
        'headers' => defined('VERIFIER_KEY') ? ['Authorization' => 'Bearer ' . VERIFIER_KEY] : [],
    ]);
    $entries = json_decode(wp_remote_retrieve_body($answer), true)['related'] ?? [];
    set_transient("verifier_related_$post", $entries, apply_filters('verifier_cache_seconds', 60));
    return $entries;
}

add_filter('the_content', function ($content) {
    if (!defined('VERIFIER_URL') || !is_singular('post') || get_the_ID() !== get_queried_object_id()) {
        return $content;
    }
    $links = '';
    foreach (post_password_required() ? [] : verifier_related(get_the_ID()) as $entry) {
        // The site learns of a takedown before the verifier does.
        $other = url_to_postid($entry['url'] ?? '');
        if ($other && is_post_publicly_viewable($other) && !post_password_required($other)) {
            $links .= sprintf('<li><a href="%s">%s</a></li>', esc_url($entry['url']), esc_html($entry['title']));
        }
    }
    return $links ? "$content<aside class=\"verifier-related\"><h2>Related</h2><ul>$links</ul></aside>" : $content;
}, 99);  // After shortcodes have run, so that none in a headline does.
